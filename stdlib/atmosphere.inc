// Planets, their air and the sun, in metres and degrees. See man 7 tyndall-stdlib.
// The origin is on the ground; y is up, z is north and x is east.
#include "tyndall.inc"

#macro Sun_Direction(Elevation = 30, Azimuth = 20)
  vrotate(z, <-Elevation, Azimuth, 0>)
#end

// The stops that suit a clear sky, as a photographer would leave it: darker as the sun sinks.
#macro Sun_Exposure(Elevation = 30)
  #local Stops = spline {
    linear_spline
    -18, 21,  -12, 18,  -9, 14.5,  -6, 10.3,  -3, 5.8,  0, 2.4,  3, 1.1,  10, 1,  30, 1.1,  90, 1
  }
  (Stops(Elevation).x)
#end

// The disc dims towards its limb as (1 - r^2)^(a/2), and as a whole gives the light's irradiance.
#macro Sun(Elevation = 30, Azimuth = 20, Color = 1, Distance = 1,
           Size = 0.5357/Distance, Disc = on, Brighten = 0,
           Exposure = Sun_Exposure(Elevation) + Brighten, Tone_Map = "landscape")
  Tyndall_Within("Elevation", Elevation, -90, 90)
  Tyndall_Each_Not_Negative("Color", Color)
  Tyndall_Within("Distance", Distance, 0.1, 100)
  Tyndall_Within("Size", Size, 0.001, 30)
  Tyndall_Within("Exposure", Exposure, -40, 40)
  global_settings { assumed_gamma 1 ambient_light 0 __exposure Exposure __tone_map Tone_Map }

  #local Away = 1.496e11;
  #local Light = Tyndall_Triple(Color)/(Distance*Distance);
  #local Slope = tan(radians(Size/2));
  #local Limb = <0.397, 0.503, 0.652>/2;
  light_source { Away*Sun_Direction(Elevation, Azimuth) rgb Light parallel point_at 0 }
  #if (Disc)
    disc {
      0, y, 1
      texture {
        pigment {
          cylindrical
          color_map {
            #for (Ring, 0, 16)
              #local Inward = Ring*Ring/256;
              #local Rest = max(Inward*(2 - Inward), 0.002);
              [Inward rgb (1 + Limb)*<pow(Rest, Limb.x), pow(Rest, Limb.y), pow(Rest, Limb.z)>]
            #end
          }
        }
        finish { ambient 0 diffuse 0 emission rgb Light/(Slope*Slope) }
      }
      hollow no_shadow no_reflection no_radiosity
      scale Away*Slope
      translate Away*y
      rotate <90 - Elevation, Azimuth, 0>
    }
  #end
#end

// <elevation, azimuth, distance>, by the low-precision formulas of the Astronomical Almanac, which
// are good to 0.01 degrees from 1950 to 2050. Refraction is left out.
#macro Sun_Position(Year = 2025, Month = 6, Day = 21, Hour = 12, Minute = 0, Zone = 0,
                    Latitude = 51.48, Longitude = 0)
  Tyndall_Within("Year", Year, 1583, 3000)
  Tyndall_Within("Month", Month, 1, 12)
  #if (Month != int(Month)) Tyndall_Refuse("Month", Month, "a whole number") #end
  #local Leap = (mod(Year, 4) = 0 & (mod(Year, 100) != 0 | mod(Year, 400) = 0));
  Tyndall_Within("Day", Day, 1, (Month = 2 ? 28 + Leap : 30 + mod(Month + (Month > 7), 2)))
  Tyndall_Within("Hour", Hour, 0, 24)
  Tyndall_Within("Minute", Minute, 0, 60)
  Tyndall_Within("Zone", Zone, -14, 14)
  Tyndall_Within("Latitude", Latitude, -90, 90)
  Tyndall_Within("Longitude", Longitude, -180, 180)

  // Days since noon on 1 January 2000, counted in years that start in March.
  #local Years = Year - (Month < 3);
  #local Days = 365*Years + div(Years, 4) - div(Years, 100) + div(Years, 400)
              + div(153*mod(Month + 9, 12) + 2, 5) + Day - 730426.5 + (Hour + Minute/60 - Zone)/24;
  #local Anomaly = radians(357.528 + 0.9856003*Days);
  #local Along = radians(280.46 + 0.9856474*Days + 1.915*sin(Anomaly) + 0.02*sin(2*Anomaly));
  #local Tilt = radians(23.439 - 4e-7*Days);
  #local Declination = asin(sin(Tilt)*sin(Along));
  #local Hour_Angle = radians(280.46061837 + 360.98564736629*Days + Longitude)
                    - atan2(cos(Tilt)*sin(Along), cos(Along));
  #local Towards = vrotate(<-sin(Hour_Angle)*cos(Declination), cos(Hour_Angle)*cos(Declination),
                            sin(Declination)>, -Latitude*x);
  (<degrees(asin(Towards.y)), mod(degrees(atan2(Towards.x, Towards.z)) + 360, 360),
    1.00014 - 0.01671*cos(Anomaly) - 0.00014*cos(2*Anomaly)>)
#end

#macro Sun_At(Year = 2025, Month = 6, Day = 21, Hour = 12, Minute = 0, Zone = 0, Latitude = 51.48,
              Longitude = 0, Brighten = 0, Tone_Map = "landscape")
  #local Place = Sun_Position(Year, Month, Day, Hour, Minute, Zone, Latitude, Longitude);
  Sun(Place.x, Place.y, Distance = Place.z, Brighten = Brighten, Tone_Map = Tone_Map)
#end

// The ground lies a millimetre low, so that a scene's own floor does not fight with it.
#macro Tyndall_Ground(Radius, Ground)
  Tyndall_Positive("Radius", Radius)
  global_settings { assumed_gamma 1 }
  sphere { -Radius*y, Radius - 0.001 material { Ground } }
#end

// Rayleigh's coefficients are Penndorf's (1957), and ozone's those of IUP Bremen, summed over daylight
// to linear sRGB. The aerosol's coarse part makes the aureole about the sun.
#macro Earth(Visibility = 130e3, Albedo = <0.1, 0.12, 0.07>, Ground = Tyndall_Matt(Albedo),
             Ozone = 300, Rayleigh = <5.66, 11.9, 27.97>*1e-6, Air_Height = 8000,
             Aerosol_Height = 1200, Aerosol_Albedo = 0.92, Aerosol_Eccentricity = 0.6,
             Aureole = 0.2, Angstrom = 0.8, Radius = 6360e3)
  Tyndall_Within("Visibility", Visibility, 1000, 1e6)
  Tyndall_Within("Ozone", Ozone, 0, 3000)
  Tyndall_Each_Not_Negative("Rayleigh", Rayleigh)
  Tyndall_Positive("Air_Height", Air_Height)
  Tyndall_Positive("Aerosol_Height", Aerosol_Height)
  Tyndall_Each_Within("Aerosol_Albedo", Aerosol_Albedo, 0, 1)
  Tyndall_Within("Aerosol_Eccentricity", Aerosol_Eccentricity, -0.99, 0.99)
  Tyndall_Within("Aureole", Aureole, 0, 1)
  Tyndall_Ground(Radius, Ground)

  #local Air = Tyndall_Triple(Rayleigh);
  #local Aerosol = max(3.912/Visibility - Air.y, 0)*Tyndall_Tint(Angstrom);
  #local Scattered = Aerosol*Tyndall_Triple(Aerosol_Albedo);
  sphere {
    -Radius*y, Radius + 12.5*max(Air_Height, Aerosol_Height, 3200)
    Tyndall_Clear()
    interior {
      media { scattering { 4, rgb Air } Tyndall_Thinning(Radius, Air_Height) }
      media {
        scattering { 7, rgb Scattered*(1 - Aureole) eccentricity Aerosol_Eccentricity }
        absorption rgb Aerosol - Scattered
        Tyndall_Thinning(Radius, Aerosol_Height)
      }
      #if (Aureole > 0)
        media {
          scattering { 5, rgb Scattered*Aureole eccentricity 0.94 }
          Tyndall_Thinning(Radius, Aerosol_Height)
        }
      #end
      media {
        __physical
        absorption rgb <2.66, 1.65, 0>*1e-6*Ozone/300
        density { function { max(0, 1 - abs(Tyndall_Height(x, y, z, Radius) - 25e3)/15e3) } }
      }
    }
  }
#end

// The figures are those that CosmoScout VR (DLR) uses. Dust throws blue light forwards more sharply
// than red, which makes the sunset blue, so each channel has a medium of its own.
#macro Mars(Dust = 0.5, Albedo = <0.28, 0.15, 0.08>, Ground = Tyndall_Matt(Albedo),
            Dust_Albedo = <0.974, 0.852, 0.718>, Dust_Eccentricity = <0.7, 0.76, 0.82>,
            Rayleigh = <1, 2.34, 5.71>*1e-7, Air_Height = 10.9e3, Radius = 3385e3)
  Tyndall_Within("Dust", Dust, 0, 10)
  Tyndall_Each_Within("Dust_Albedo", Dust_Albedo, 0, 1)
  Tyndall_Each_Within("Dust_Eccentricity", Dust_Eccentricity, -0.99, 0.99)
  Tyndall_Each_Not_Negative("Rayleigh", Rayleigh)
  Tyndall_Positive("Air_Height", Air_Height)
  Tyndall_Ground(Radius, Ground)

  #local Extinction = Dust/Air_Height*<2.48, 2.39, 2.33>/2.39;
  #local Scattering = Extinction*Tyndall_Triple(Dust_Albedo);
  #local Channels = array[3] { x, y, z }
  sphere {
    -Radius*y, Radius + 11*Air_Height
    Tyndall_Clear()
    interior {
      media {
        scattering { 4, rgb Tyndall_Triple(Rayleigh) }
        absorption rgb Extinction - Scattering
        Tyndall_Thinning(Radius, Air_Height)
      }
      #for (Index, 0, 2)
        media {
          scattering {
            5, rgb Scattering*Channels[Index]
            eccentricity vdot(Tyndall_Triple(Dust_Eccentricity), Channels[Index])
          }
          Tyndall_Thinning(Radius, Air_Height)
        }
      #end
    }
  }
#end
